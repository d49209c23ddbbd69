headers: {X-Suite: steps}
geolocation: {latitude: 48.5, longitude: 2.25}
timezone: Asia/Tokyo
dismiss: [{role: button, name: Accept all}]
