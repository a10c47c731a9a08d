tutti_library(ssh PUBLIC tutti_script)
tutti_embed(tutti_ssh fabric_types fabric.yaml)
tutti_embed(tutti_ssh remote_ctx host/ctx.sh)
tutti_embed(tutti_ssh remote_supervisor host/supervisor.sh)
