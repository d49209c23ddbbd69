stateDir: state
retries: 0
evidence: {video: "off", maxAge: 36500d}
