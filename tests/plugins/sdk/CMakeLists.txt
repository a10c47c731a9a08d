tutti_test(tutti_sdk)
