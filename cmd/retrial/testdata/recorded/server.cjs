// An app with a sign-in. Every secret in it ends in 4711x.
const crypto = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');

const page = name => reply => reply.writeHead(200, { 'content-type': 'text/html' }).end(fs.readFileSync(name));
const routes = {
  '/': page('sign-in.html'),
  '/home': page('home.html'),
  '/early': reply => reply.writeHead(200, { 'content-type': 'text/html' }).end('<h1>access-4711x</h1>'),
  '/login': reply => reply.writeHead(200, { 'set-cookie': 'sid=cookie-4711x; HttpOnly' }).end('{"access_token":"access-4711x","user":"Ann"}'),
  '/orders': (reply, request) => {
    console.error(`RangeError: no stock for ${process.env.LICENCE}`);
    reply.writeHead(422, { 'content-type': 'application/json', 'cache-control': 'no-store' });
    reply.end(JSON.stringify({ error: 'ORD-20260001 is out of stock', debug: request.headers.cookie?.slice(4) }));
  },
};

http.createServer((request, reply) => {
  const route = routes[request.url.split('?')[0]] ?? (() => reply.writeHead(404).end());
  request.resume().on('end', () => route(reply, request));
}).on('upgrade', (request, socket) => {
  const accept = crypto.createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  socket.on('error', () => {}).write(`HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  socket.once('data', () => socket.write('\x81\x07welcome', 'latin1'));
}).listen(process.env.PORT, '127.0.0.1');
