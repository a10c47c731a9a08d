tutti_test(tutti_engine rapidcheck)
