"""How long the web table takes to answer a move, with many tables in play at once.

Every seat is a person with a connection of their own, who thinks for a random time and then gives
a random answer. Two clocks start when it is sent. One stops at the acknowledgement, which comes
once the move is on disk and the player has the new table. For a move that is not secret, the other
stops when the host's page, which is the last of its table to be drawn, has the new table too.
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
from bisect import bisect
from time import perf_counter

import psutil
from websockets.asyncio.client import connect


async def request(socket, message):
    """The reply, and the last view that came before it."""
    await socket.send(json.dumps(message))
    view = None
    while (reply := json.loads(await socket.recv()))["type"] == "table":
        view = reply
    if reply["type"] != "ok":
        raise RuntimeError(reply)
    return reply, view


async def enter(base, link):
    socket = await connect(f"{base}{link}/socket", proxy=None)
    return socket, json.loads(await socket.recv())


class Table:
    def __init__(self, seed, think):
        self.chance, self.think = random.Random(seed), think
        self.answered, self.open_moves, self.shown = [], [], []

    async def join(self, base, link):
        socket, view = await enter(base, link)
        await socket.close()
        self.seats = [await enter(base, seat) for seat in view["host"]["links"]["seats"]]
        self.host, _ = await enter(base, link)

    async def sit(self, socket, view):
        while True:
            while not view["ask"]:
                view = json.loads(await socket.recv())
            await asyncio.sleep(self.chance.uniform(0, 2 * self.think))
            key = self.chance.choice(view["scene"]["answers"])["key"]
            began = perf_counter()
            _, view = await request(socket, {"type": "answer", "ask": view["ask"], "key": key})
            self.answered.append(perf_counter() - began)
            if not view["together"]:
                self.open_moves.append(began)

    async def watch(self):
        while True:
            message = json.loads(await self.host.recv())
            self.shown.append(perf_counter())
            if message["type"] == "table" and message["scene"]["result"]:
                await request(self.host, {"type": "again"})
                self.shown.append(perf_counter())

    def seen(self):
        pairs = ((began, bisect(self.shown, began)) for began in self.open_moves)
        return [self.shown[n] - began for began, n in pairs if n < len(self.shown)]


async def measure(links, server, arguments):
    base = f"ws://127.0.0.1:{links['port']}"
    tables = [Table(seed, arguments.think) for seed in range(arguments.tables)]
    async with connect(f"ws{links['host'][4:]}/socket", proxy=None) as socket:
        new = {"type": "new", "seats": [{} for _ in links["seats"]]}
        for seed, table in enumerate(tables):
            await table.join(base, (await request(socket, {**new, "seed": seed}))[0]["link"])
    work = [t.watch() for t in tables] + [t.sit(*seat) for t in tables for seat in t.seats]
    before = sum(server.cpu_times()[:2])
    failed, running = await asyncio.wait(
        map(asyncio.create_task, work), timeout=arguments.seconds, return_when="FIRST_EXCEPTION"
    )
    for task in running:
        task.cancel()
    for task in failed:
        task.result()
    return tables, sum(server.cpu_times()[:2]) - before


def spread(waits):
    cuts = statistics.quantiles(waits, n=100)
    return f"median {1000 * cuts[49]:.0f} ms, 95th percentile {1000 * cuts[94]:.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["kungfu_king", "kungfu_hedgehog"])
    parser.add_argument("--players", default="3")
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--think", type=float, default=1, help="mean seconds before each answer")
    arguments = parser.parse_args()
    for game in arguments.games:
        command = [sys.executable, "-m", "ruleengine", "serve", game, "--json", "--port", "0"]
        command += ["--bots", "human", "--players", arguments.players]
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen([*command, "--tables", folder], stdout=subprocess.PIPE) as process,
        ):
            try:
                links, server = json.loads(process.stdout.readline()), psutil.Process(process.pid)
                tables, used = asyncio.run(measure(links, server, arguments))
            finally:
                process.kill()
        answered = [wait for table in tables for wait in table.answered]
        print(f"{game}: {len(answered)} moves at {len(tables)} tables in {arguments.seconds:g} s")
        print(f"  acknowledged: {spread(answered)}")
        print(f"  seen by all:  {spread([wait for table in tables for wait in table.seen()])}")
        print(f"  {1000 * used / len(answered):.1f} ms of the server's CPU for each move")
        print(f"  load {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores")


if __name__ == "__main__":
    main()
