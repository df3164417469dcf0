// The client that shows this page, spoken to as MCP Apps has it: JSON-RPC through postMessage.

/* oxlint-disable no-unused-vars -- view.js, which follows in the same script, uses it. */
function connect({ onContext, onResult }) {
  const waiting = new Map();
  let lastId = 0;
  const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, params });
    });

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (!data.method) {
      const call = waiting.get(data.id);
      waiting.delete(data.id);
      if (data.error) call?.reject(new Error(data.error.message));
      else call?.resolve(data.result);
    } else if (data.id !== undefined) send({ id: data.id, result: {} });
    else if (data.method === "ui/notifications/tool-result") onResult(data.params);
    else if (data.method === "ui/notifications/tool-cancelled") onResult({ content: [] });
    else if (data.method === "ui/notifications/host-context-changed") onContext(data.params);
  });

  const hello = {
    appInfo: { name: "g6-vision review", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
    protocolVersion: "2026-01-26",
  };
  request("ui/initialize", hello).then(({ hostContext }) => {
    onContext(hostContext ?? {});
    send({ method: "ui/notifications/initialized", params: {} });
    const height = () => Math.ceil(document.body.getBoundingClientRect().height);
    new ResizeObserver(() => send({ method: "ui/notifications/size-changed", params: { height: height() } })).observe(document.body);
  });
  return request;
}
