headers: {X-Suite: verbs}
basicAuth: {username: ada, password: lovelace-1815}
ignoreHTTPSErrors: true
locale: fr-FR
timezone: Asia/Tokyo
