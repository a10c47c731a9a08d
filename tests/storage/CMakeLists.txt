tutti_test(tutti_storage SQLite::SQLite3)
