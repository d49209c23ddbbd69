const http = require('node:http');

const login = `<title>Sign in</title><form method="post" action="/login">
  <label>User <input name="user"></label> <label>Password <input name="password" type="password"></label>
  <button>Sign in</button></form>`;

const cart = `<title>Cart</title><h1>Cart</h1><a href="/help" target="_blank">Help</a>
  <label>Coupon <input id="coupon"></label> <button id="apply">Apply</button>
  <p>Total <output data-testid="total">$100.00</output></p>
  <label>Item <input id="item"></label> <button id="add">Add</button> <ul></ul>
  <iframe title="Payment" src="/payment"></iframe>
  <script>
    apply.onclick = async () => {
      const reply = await fetch('/api/total?coupon=' + coupon.value);
      document.querySelector('output').textContent = (await reply.json()).total;
    };
    add.onclick = () => document.querySelector('ul').append(Object.assign(document.createElement('li'), { textContent: item.value }));
  </script>`;

const pages = { '/help': '<h1>Help</h1>', '/payment': '<button onclick="this.textContent = \'Paid\'">Pay</button>' };

http.createServer((request, response) => {
  const url = new URL(request.url, 'http://shop');
  if (url.pathname === '/login') return response.writeHead(303, { 'set-cookie': 'session=1', location: '/' }).end();
  if (url.pathname === '/api/total') {
    return response.end(JSON.stringify({ total: url.searchParams.get('coupon') === 'SAVE10' ? '$90.00' : '$100.00' }));
  }
  response.setHeader('content-type', 'text/html');
  return response.end(pages[url.pathname] ?? (request.headers.cookie ? cart : login));
}).listen(process.env.SHOP_PORT, '127.0.0.1');
