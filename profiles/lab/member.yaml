email: member@example.org
liked: [1706.03762, 2106.09685]
digest: {days: weekly}    # the time, zone and length still come from _defaults.yaml
