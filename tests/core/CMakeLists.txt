tutti_test()
