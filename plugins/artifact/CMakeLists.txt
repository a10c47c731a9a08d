tutti_library(artifact PUBLIC tutti_ssh)
tutti_embed(tutti_artifact bash_wrapper wrappers/source_script.sh)
tutti_embed(tutti_artifact python_wrapper wrappers/run_python.py)
tutti_embed(tutti_artifact ansible_callback wrappers/tutti_outputs.py)
