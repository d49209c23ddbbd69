secrets: [LICENCE, MISSPELT]
baseURL: http://127.0.0.1:${PORT}
webServer: {command: node server.cjs, url: "http://127.0.0.1:${PORT}"}
