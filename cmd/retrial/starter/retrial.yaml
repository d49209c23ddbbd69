# yaml-language-server: $schema=.retrial-schemas/config.json
# A flag, or a RETRIAL_* variable, overrides a setting here.
baseURL: http://localhost:3000

# browsers: [chromium, firefox]
# devices: [desktop, phone]
# retries: 2

# Start the app for the run, and stop it afterwards.
# webServer:
#   command: npm start
#   url: http://localhost:3000

# Variables, from the environment or .env, whose values are masked in all output.
# secrets: [ADMIN_PASSWORD]
