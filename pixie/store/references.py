"""How documents and log rows refer to messages and memories: by the names of their fields."""

MESSAGE_FIELDS = frozenset({"message_id", "message_ids", "newest_message", "faded_messages"})
