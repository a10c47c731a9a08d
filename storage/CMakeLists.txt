tutti_library(storage PUBLIC tutti_engine PRIVATE SQLite::SQLite3 PkgConfig::sodium)
tutti_embed(tutti_storage sqlite_migration_1 sqlite/migrations/001_initial.sql)
