# With no uplinks and no audit, it asks no other registry for anything.
storage: ./storage
web: {title: Tea shop packages, gravatar: false}
auth:
  htpasswd: {file: ./htpasswd}
uplinks: {}
packages:
  "**": {access: $all}
