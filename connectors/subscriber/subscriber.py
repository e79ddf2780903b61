#!/usr/bin/env python3
"""Keeps the set of open incidents or kill records, and prints each change. It needs confluent-kafka.

usage: subscriber.py HOST:PORT slurm.incidents.json|slurm.kills.json [PROPERTY=VALUE...]
"""
import json
import sys

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, TopicPartition

if len(sys.argv) < 3:
    sys.exit(__doc__)
servers, topic, *properties = sys.argv[1:]
consumer = Consumer({
    "bootstrap.servers": servers,
    "isolation.level": "read_committed",
    # The library insists on a name. No group is joined and no offset is committed.
    "group.id": "coroner-subscriber",
    "enable.auto.commit": False,
    **dict(each.split("=", 1) for each in properties),
})

found = consumer.list_topics(timeout=30).topics.get(topic)
if found is None:
    sys.exit(f"there is no topic {topic}, or this client may not see it")
# The topic is compacted, so to read it from the start rebuilds the set.
consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in found.partitions])

still_open = {}
while True:
    message = consumer.poll(1)
    if message is None:
        continue
    if message.error():
        raise KafkaException(message.error())
    key = message.key().decode()
    still_open.pop(key, None)
    if message.value() is None:  # An administrator erased it.
        continue
    record = json.loads(message.value())
    if record["status"] == "open":
        still_open[key] = record
    # Users can write log text, and a summary can quote it.
    summary = "".join(c if c.isprintable() else "?" for c in record["summary"])
    print(f"{record['status']}: {summary} [{len(still_open)} open]", flush=True)
