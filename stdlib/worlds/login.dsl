# A small protocol machine: each request gets a reply, and three wrong passwords end the call.

world Login(attempts = 3):
    type Phase = offline | greeted | named | trusted
    type Reply = silence | welcome | ok | denied | mail | refused | bye
    state phase: Phase = offline
    state failures: 0..attempts - 1 = 0
    state last: Reply = silence

    def answer(reply: Reply, after: Phase):
        last = reply
        phase = after
        if after == offline or after == trusted: failures = 0
    def reject: last = silence if phase == offline else refused

    action connect:
        if phase == offline: answer(welcome, greeted)
        else: reject
    action user:
        if phase == greeted: answer(ok, named)
        else: reject
    action password(correct: bool):
        if phase != named: reject
        elif correct: answer(ok, trusted)
        elif failures == attempts - 1: answer(bye, offline)
        else:
            failures += 1
            answer(denied, greeted)
    action fetch:
        if phase == trusted: last = mail
        else: reject
    action quit:
        if phase == offline: reject
        else: answer(bye, offline)

    sensor reply = last
