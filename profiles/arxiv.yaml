# New arXiv papers by e-mail on weekday mornings, and the exceptional ones in Slack at once.
about: Conformal prediction and uncertainty for medical imaging
liked:
  - 2107.07511                          # A Gentle Introduction to Conformal Prediction
  - https://arxiv.org/abs/1905.03222    # Conformalized Quantile Regression
  - 1505.04597                          # U-Net
  # - file: library.bib                 # or a whole library, relative to this file
follow:
  keywords: [conformal risk control]
sources:
  - arxiv: [cs.LG, stat.ML, eess.IV]
digest: {at: "08:00", days: mon-fri, timezone: Europe/Berlin, papers: 10}
alerts: {per_week: 2, quiet: "22:00-07:00"}

# Set these in secrets.env in the configuration folder:
#   MAIL_URL=mailtos://USER:PASSWORD@example.org?smtp=smtp.example.org&to=you@example.org
#   SLACK_URL=https://hooks.slack.com/services/...
channels:
  mail: {url: "${MAIL_URL}", send: [digests]}
  slack: {url: "${SLACK_URL}", send: [alerts]}
# replies: ${IMAP_URL}    # gives the mail its buttons; IMAP_URL=imaps://USER:PASSWORD@HOST
