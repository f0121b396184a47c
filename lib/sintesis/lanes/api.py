"""The lane for any server that speaks OpenAI's chat completions: Ollama, llama.cpp, OpenRouter and the like."""

from sintesis.lanes.answer import repair_request
from sintesis.lanes.api_client import ApiClient, CutOff, Turn
from sintesis.lanes.lane import Job, Lane, LaneError
from sintesis.records import Check
from sintesis.textfile import write_atomically

_ANSWER, _FIRST_ANSWER, _CUT_OFF = "api-answer.txt", "answer-1.txt", "answer-cut-off.txt"
_MODELS_SHOWN = 8


class ApiLane(Lane):
    needs_check_word = True

    def doctor(self) -> list[Check]:
        model = self.settings.api.model
        try:
            client = ApiClient(self.settings.api)
            models = client.models()
        except LaneError as error:
            return [Check("api server", False, error.problem, error.remedy)]
        server = Check("api server", True, f"{client.address} answers")
        offered = f" The server has: {', '.join(models[:_MODELS_SHOWN])}." if models else ""
        remedy = f"Set api.model in config.toml, or SINTESIS_API_MODEL.{offered}"
        if not model:
            return [server, Check("api model", False, "No model is set.", remedy)]
        if not models:
            return [server, Check("api model", True, f"{model} (not checked: the server lists no models)")]
        if {model, f"{model}:latest"} & set(models):
            return [server, Check("api model", True, model)]
        # Only a warning: llama.cpp answers to any name, and routers take aliases that they don't list.
        return [server, Check("api model", True, f'The server does not list the model "{model}".', remedy)]

    def submit(self, job: Job) -> str:
        client = ApiClient(self.settings.api)
        turns: list[Turn] = [{"role": "user", "content": job.prompt}]
        try:
            answer = client.complete(turns)
            if request := repair_request(answer):
                write_atomically(job.folder / _FIRST_ANSWER, answer)
                turns += [{"role": "assistant", "content": answer}, {"role": "user", "content": request}]
                answer = client.complete(turns)
        except CutOff as cut:
            write_atomically(job.folder / _CUT_OFF, cut.answer)
            raise LaneError(f"{cut.problem} It is kept in {job.folder / _CUT_OFF}.", cut.remedy) from None
        write_atomically(job.folder / _ANSWER, answer)
        return _ANSWER

    def poll(self, job: Job, ticket: str | None) -> str | None:
        try:
            return (job.folder / _ANSWER).read_bytes().decode()
        except FileNotFoundError:
            # A request leaves nothing behind on the server, so sending it again is safe.
            raise LaneError(
                "The run ended before the server had answered.", "Run `sintesis run` again.", retry_after=0
            ) from None
