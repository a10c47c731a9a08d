tutti_test(tutti_api)
