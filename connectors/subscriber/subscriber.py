#!/usr/bin/env python3
"""Keeps the set of open incidents or kill records, and prints each change. It needs confluent-kafka.

It says when it has caught up, and only from then on acts, on incidents that are `actionable`. Put your own effect in act().

usage: subscriber.py HOST:PORT slurm.incidents.json|slurm.kills.json [PROPERTY=VALUE...]
"""
import json
import sys

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

if len(sys.argv) < 3:
    sys.exit(__doc__)
servers, topic, *properties = sys.argv[1:]
consumer = Consumer({
    "bootstrap.servers": servers,
    "isolation.level": "read_committed",
    # The library insists on a name. No group is joined and no offset is committed.
    "group.id": "coroner-subscriber",
    "enable.auto.commit": False,
    "enable.partition.eof": True,
    **dict(each.split("=", 1) for each in properties),
})

found = consumer.list_topics(timeout=30).topics.get(topic)
if found is None:
    sys.exit(f"there is no topic {topic}, or this client may not see it")
# The topic is compacted, so to read it from the start rebuilds the set.
consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in found.partitions])


def summary(record):
    # Users can write log text, and a summary can quote it.
    return "".join(c if c.isprintable() else "?" for c in record["summary"])


def act(incident):
    """Called once for each incident, and again after a restart, so make it idempotent on incident["id"]."""
    print(f"act: {summary(incident)}", flush=True)


def act_if_due(key):
    if still_open[key].get("actionable") and key not in acted_on:
        acted_on.add(key)
        act(still_open[key])


still_open = {}
acted_on = set()
# Until a partition's end is read, an open incident may be one that a later record resolves.
behind = set(found.partitions)
while True:
    message = consumer.poll(1)
    if message is None:
        continue
    if message.error():
        if message.error().code() != KafkaError._PARTITION_EOF:
            raise KafkaException(message.error())
        if behind == {message.partition()}:
            print(f"caught up [{len(still_open)} open]", flush=True)
            for key in still_open:
                act_if_due(key)
        behind.discard(message.partition())
        continue
    key = message.key().decode()
    record = message.value() and json.loads(message.value())  # None if an administrator erased it.
    if record and record["status"] == "open":
        still_open[key] = record
    else:
        still_open.pop(key, None)
        acted_on.discard(key)
    if record:
        print(f"{record['status']}: {summary(record)} [{len(still_open)} open]", flush=True)
    if not behind and key in still_open:
        act_if_due(key)
