// The peer for latency: a bare `ws` server that passes each message on to its viewers, as it came or as given replies.
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';

const replies = process.argv.slice(2).map((text) => Buffer.from(text));
const viewers: WebSocket[] = [];
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
server.on('connection', (socket, request) => {
  if (request.url === '/ws/joints') viewers.push(socket);
  socket.on('message', (data: Buffer) => {
    for (const message of replies.length > 0 ? replies : [data])
      for (const viewer of viewers) viewer.send(message, { binary: false });
  });
});
