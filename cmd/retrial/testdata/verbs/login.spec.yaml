flows:
  sign in:
    params: [user]
    steps:
      - goto: /login?user=${user}
      - evaluate: localStorage.setItem("theme", "dark")
login: {flow: sign in, with: {user: ada}}
after:
  - request: {method: DELETE, url: /api/drafts}
tests:
  - name: is signed in on ${page}
    examples: [{page: index.html}, {page: other.html}]
    steps:
      - goto: /${page}
      - evaluate: {script: "document.cookie + ' ' + localStorage.theme", equals: user=ada dark}
      - evaluate: localStorage.setItem("theme", "spoilt")
  - name: is a stranger without the login
    login: false
    steps:
      - goto: /
      - evaluate: {script: "document.cookie + localStorage.length", equals: "0"}
