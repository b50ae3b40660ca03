"""Transactions and savepoints in SQLite, as a black box.

    dsl learn --command "python -m worldsdsl.stdlib.boxes.sqlite_savepoints"

The database holds one bit. Each action is one SQL statement, and SQLite decides what it does.
An optional argument says how deep savepoints may nest: 1 gives 18 states, and 2 gives 42.
This file needs only the standard library: copy it to wrap a system of your own.
"""

import json
import sqlite3
import sys

STATEMENTS = {
    "begin": "BEGIN",
    "commit": "COMMIT",
    "rollback": "ROLLBACK",
    "savepoint": "SAVEPOINT mark",
    "release": "RELEASE mark",
    "rollback_to": "ROLLBACK TO mark",
    "flip": "UPDATE cell SET bit = 1 - bit",
}


class Savepoints:
    actions = tuple(STATEMENTS)
    sensors = ("result", "bit", "in_transaction")

    def __init__(self, max_depth: int = 2) -> None:
        """Savepoints nest without end; refusing them past `max_depth` keeps the box finite."""
        self._max_depth = max_depth
        self._database = sqlite3.connect(":memory:", isolation_level=None)
        self._database.executescript("CREATE TABLE cell (bit); INSERT INTO cell VALUES (0)")
        self.reset()

    def reset(self) -> None:
        self._database.rollback()
        self._database.execute("UPDATE cell SET bit = 0")
        self._depth = 0
        self._result = "ok"

    def act(self, action: str) -> None:
        if action == "savepoint" and self._depth == self._max_depth:
            self._result = "too deep"
            return
        try:
            self._database.execute(STATEMENTS[action])
        except sqlite3.OperationalError as error:
            self._result = str(error)
            return
        self._result = "ok"
        change = {"savepoint": 1, "release": -1}.get(action, 0)
        self._depth = self._depth + change if self._database.in_transaction else 0

    def sense(self, sensor: str) -> str | int:
        if sensor == "bit":
            return int(self._database.execute("SELECT bit FROM cell").fetchone()[0])
        return self._result if sensor == "result" else self._database.in_transaction


def serve(box: Savepoints) -> None:
    greeting = {"protocol": 1, "actions": box.actions, "sensors": box.sensors, "reset": True}
    print(json.dumps(greeting), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"]}
        if "act" in request:
            box.act(request["act"])
        elif "sense" in request:
            reply["value"] = box.sense(request["sense"])
        else:
            box.reset()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(Savepoints(*map(int, sys.argv[1:2])))
