// The least engine that the drivers can be tested with.
(() => {
  const held = [];
  let calls = 0;
  return {
    hold: (selector) => held.push(document.querySelector(selector)) - 1,
    element: (id) => held[id],
    count: () => ++calls,
    echo: async (value) => value,
    never: () => new Promise((resolve) => held.push(resolve)),
    refuse: (message) => {
      throw new RangeError(message);
    },
  };
})()
