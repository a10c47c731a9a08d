tutti_test(tutti_ssh)
