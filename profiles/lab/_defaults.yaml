# Every profile in this folder gets these keys, unless it sets them itself.
#   recommend-daemon run --profiles profiles/lab
# Mail to each member's `email:` goes through RECOMMEND_SMTP_URL.
sources:
  - arxiv: [cs.LG, cs.CL, stat.ML]
digest: {at: "08:00", days: mon-fri, timezone: Europe/Berlin, papers: 10}
