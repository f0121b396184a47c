"""The lane for any server that speaks OpenAI's chat completions: Ollama, llama.cpp, OpenRouter and the like."""

import os

from pydantic import SecretStr

from sintesis.lanes.answer import repair_request
from sintesis.lanes.api_client import ApiClient, CutOff, Turn
from sintesis.lanes.api_faults import KEEP_KEY
from sintesis.lanes.lane import Job, Lane, LaneError
from sintesis.records import Check, TaskName
from sintesis.settings.load import in_file
from sintesis.textfile import write_atomically

_ANSWER, _FIRST_ANSWER, _CUT_OFF = "api-answer.txt", "answer-1.txt", "answer-cut-off.txt"
_STOPPED = "stopped"
_MODELS_SHOWN = 8
_KEY = "SINTESIS_API_KEY"


class ApiLane(Lane):
    needs_check_word = True

    def doctor(self) -> list[Check]:
        try:
            client = self._client()
            models = client.models()
        except LaneError as error:
            return [Check("api server", False, error.problem, error.remedy)]
        server = Check("api server", True, f"{client.address} answers")
        return [server, *self._check_key(), self._check_model(models)]

    def submit(self, job: Job) -> str:
        client = self._client()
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
        except LaneError as error:
            if len(turns) == 1:
                raise
            # Whatever became of the repair, the prompt itself has arrived.
            problem = f"The answer was unreadable, and asking for a repair failed: {error.problem}"
            raise LaneError(problem, error.remedy) from None
        write_atomically(job.folder / _ANSWER, answer)
        return _ANSWER

    def poll(self, job: Job, ticket: str | None) -> str | None:
        try:
            return (job.folder / _ANSWER).read_bytes().decode()
        except FileNotFoundError:
            # An audit takes hours and has to outlive a restart, so its prompt may go once more, and only once.
            may_resend = job.task is TaskName.AUDIT and not any(job.folder.rglob(_STOPPED))
            write_atomically(job.folder / _STOPPED, "")
            raise LaneError(
                "The run was stopped before the server had answered.",
                "Run it again. If a scheduler stopped it, give its jobs more time, or choose a faster model.",
                retry_after=0 if may_resend else None,
            ) from None

    def _client(self) -> ApiClient:
        return ApiClient(self.settings.api.model_copy(update={"key": SecretStr(self._key())}))

    def _key(self) -> str:
        key = self.settings.api.key
        return (key.get_secret_value().strip() if key else "") or self._key_in_hermes()

    def _key_in_hermes(self) -> str:
        return self.hermes_env.get(_KEY, "").strip()

    def _check_key(self) -> list[Check]:
        """Only warnings, since a run by hand works, and a crontab can set the variable itself."""
        key, remedy = self._key(), f"Keep it {KEEP_KEY}."
        if not key:
            is_hosted = self.settings.api.base_url.startswith("https:")  # some list their models to anyone
            return [Check("api key", True, "None is set, and a hosted server needs one.", remedy)] if is_hosted else []
        configured = str(in_file(self.home / "config.toml", "api", "key") or "").strip()
        under_cron = configured or self._key_in_hermes()
        if key == under_cron:
            return [Check("api key", True, "kept in config.toml" if configured else "kept in Hermes's .env")]
        if os.environ.get(_KEY, "").strip() != key:  # a caller of the Python API gave it
            return []
        instead = "another key" if under_cron else "no key"
        return [Check("api key", True, f"It is set only in this shell, so cron would run with {instead}.", remedy)]

    def _check_model(self, models: list[str]) -> Check:
        model = self.settings.api.model
        offered = f" The server has: {', '.join(models[:_MODELS_SHOWN])}." if models else ""
        remedy = f"Set api.model in config.toml, or SINTESIS_API_MODEL.{offered}"
        if not model:
            return Check("api model", False, "No model is set.", remedy)
        if not models:
            return Check("api model", True, f"{model} (not checked: the server lists no models)")
        if {model, f"{model}:latest"} & set(models):
            return Check("api model", True, model)
        # Only a warning: llama.cpp answers to any name, and routers take aliases that they don't list.
        return Check("api model", True, f'The server does not list the model "{model}".', remedy)
