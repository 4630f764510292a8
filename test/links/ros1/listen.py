"""A rospy node that prints each message on the given topics as [topic, message] in JSON."""

import json
import sys
import threading

import genpy.dynamic
import rospy

types = {}
lock = threading.Lock()


def plain(value):
    if isinstance(value, (rospy.Time, genpy.Time)):
        return {'sec': value.secs, 'nsec': value.nsecs}
    return {name: getattr(value, name) for name in value.__slots__}


def hear(raw, topic):
    with lock:
        show(raw, topic)


def show(raw, topic):
    # The type is made from the publisher's own text, which checks that text and its checksum too.
    header = raw._connection_header
    if header['type'] not in types:
        types[header['type']] = genpy.dynamic.generate_dynamic(header['type'], header['message_definition'])[header['type']]
    kind = types[header['type']]
    assert kind._md5sum == header['md5sum']
    sys.stdout.write(json.dumps([topic, kind().deserialize(raw._buff)], default=plain) + '\n')


rospy.init_node('listener', anonymous=True, disable_rosout=True)
for topic in sys.argv[1:]:
    rospy.Subscriber(topic, rospy.AnyMsg, hear, topic)
rospy.spin()
