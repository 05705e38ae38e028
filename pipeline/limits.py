"""The stated limits. Input past one is refused at once, by name."""

MAX_CHARACTERS = 20_000
MAX_NOTES = 100
MAX_RECIPIENTS = 50
MAX_FILE_BYTES = 1_000_000
MAX_ATTACHMENT_BYTES = 10_000_000
MAX_MESSAGES_A_MINUTE = 60

# For the table of one message each, which does not count as notes or recipients.
MAX_MERGE_ROWS = 500
MAX_MERGE_COLUMNS = 50
MAX_MERGE_CHARACTERS = 500_000
MAX_ROWS_SHOWN_CHARACTERS = 100_000  # to the model that picks rows

# For a document or a mail that is read.
MAX_FILES = 10
MAX_SOURCE_CHARACTERS = 12_000  # of all documents, as shown to the model
MAX_PAGES = 500
MAX_ROWS = 20_000
MAX_DOCUMENT_CHARACTERS = 3_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_READING_SECONDS = 20
MAX_READING_MEMORY = 1_500_000_000
