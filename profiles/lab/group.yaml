# A group digest is a profile whose channel is the lab's Slack.
about: Efficient training and fine-tuning of large language models
digest: {at: "12:00", days: fri, papers: 5}
channels:
  lab: ${LAB_SLACK_URL}
