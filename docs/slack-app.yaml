# Paste this at https://api.slack.com/apps, under Create New App, From a manifest.
display_information:
  name: paper-recommender
  description: Posts new papers, and reads the reactions to them as votes.
features:
  bot_user:
    display_name: paper-recommender
  app_home:
    messages_tab_enabled: true
oauth_config:
  scopes:
    bot:
      - chat:write
      - reactions:read
      # Reactions come with a thread's messages: in a public or private channel, or a direct one.
      - channels:history
      - groups:history
      - im:history
