# The Slack app. Paste this at https://api.slack.com/apps, under "Create New App", "From a manifest".
# docs/slack.md has the steps, and docs/admin.md the reason for each scope.
display_information:
  name: draftgate
  description: Turns your notes into a checked draft, and sends only what you approve
  background_color: "#1f3a5f"
features:
  bot_user:
    display_name: draftgate
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /draft
      description: Turn notes into a draft, in private
      usage_hint: email ana@example.com / invoice 1042 is due Friday
      should_escape: true
  shortcuts:
    - name: Draft from this thread
      type: message
      callback_id: draft_from_thread
      description: Write a message from this thread, in private
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - mpim:history
      - mpim:read
      - users:read
      - users:read.email
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  org_deploy_enabled: false
  token_rotation_enabled: false
