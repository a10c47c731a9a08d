tutti_test(tutti_workflows)
