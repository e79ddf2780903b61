"""Stands where the pager would: prints the status and the node of each of Alertmanager's notifications.

With --whole it is a webhook, and prints each post as one line.
"""
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


class Pager(BaseHTTPRequestHandler):
    def do_POST(self):
        notification = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "--whole" in sys.argv:
            print(json.dumps(notification), flush=True)
        else:
            print(notification["status"], notification["groupLabels"].get("node"), flush=True)
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


HTTPServer(("127.0.0.1", int(sys.argv[1])), Pager).serve_forever()
