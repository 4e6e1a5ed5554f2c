"""The process that `embedder` starts: the only one of the daemon's that loads a model."""

import base64
import errno
import os
import pickle
import sys
import threading
from queue import SimpleQueue

from recommender.errors import ModelError


def main(model: str, offline: bool) -> None:
    questions: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[questions], daemon=True).start()
    # What a library prints must not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def answer(**fields: object) -> None:
        answers.write(base64.b64encode(pickle.dumps(fields)) + b"\n")
        answers.flush()

    from recommender.embedding.encoder import Encoder

    encoder = Encoder(model, offline=offline)
    while True:
        try:
            match pickle.loads(base64.b64decode(questions.get())):
                case str(name), texts:
                    answer(result=encoder.encode(texts, lambda done: answer(done=done), name))
                case function, arguments:
                    answer(result=function(*arguments))
        except ModelError as error:
            answer(error=str(error))
        except MemoryError:
            os._exit(errno.ENOMEM)


def _listen(questions: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, by SIGKILL too, and we go with it."""
    with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
        for line in pipe:
            questions.put(line)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], offline=sys.argv[2] == "offline")
