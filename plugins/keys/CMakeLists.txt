find_package(OpenSSL 3 REQUIRED)
tutti_library(keys PUBLIC tutti_core PRIVATE OpenSSL::Crypto)
