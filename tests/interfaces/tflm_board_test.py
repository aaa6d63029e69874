"""The firmware-sized cases on the Cortex-M4, through TensorFlow Lite Micro's interface."""

from collections.abc import Callable

import pytest
import tflm_cases
from boards import M4, emulate
from cases import Case, every_case, named, needs_cases
from images import GCC, build
from installed import HERE, PREFIX

EXTERNAL_RAM = 0x21000000
# In which TensorFlow Lite Micro runs these on this board.
LEAST_ARENAS = [
    ("real-models/hello-world-int8-input-0", 1168),
    ("real-models/ad01-int8-input-0", 3024),
    ("real-models/kws-ref-model-input-0", 22832),
    ("real-models/pretrainedresnet-quant-input-0", 55008),
    ("real-models/vww-96-int8-input-0", 100720),
]
# That Espressif's example and ESPHome give these on their 32-bit boards.
PUBLISHED_ARENAS = [
    ("real-models/person-detect-input-0", 81 * 1024),
    ("wild-models/micro-wake-word-v1-okay-nabu", 45672),
    ("wild-models/micro-wake-word-v2-hey-jarvis", 22860),
    ("wild-models/voice-assistant-okay-nabu", 37000),
]


@pytest.fixture(scope="module")
def on_board(tmp_path_factory: pytest.TempPathFactory) -> Callable[[bytes], str]:
    folder = tmp_path_factory.mktemp("board")
    flags = ["-Os", f"-I{PREFIX / 'include/windrow-tflm'}", f"-Wl,--defsym=request={EXTERNAL_RAM}"]
    sources = HERE / "firmware/run_on_board.cpp", HERE / "tflm/every_operator.cpp"
    image = build(M4, GCC, flags, sources[0], folder, sources[1])

    def run(request: bytes) -> str:
        (folder / "request").write_bytes(request)
        loader = f"loader,addr={EXTERNAL_RAM},file={folder / 'request'},force-raw=on"
        return "\n".join(emulate(M4, image, "-device", loader))

    return run


@every_case(tflm_cases.is_for_firmware)
def test_conformance(case: Case, on_board: Callable[[bytes], str]) -> None:
    tflm_cases.check(case, on_board)


@needs_cases
@pytest.mark.parametrize(("name", "arena"), tflm_cases.ARENAS + LEAST_ARENAS + PUBLISHED_ARENAS)
def test_the_examples_arenas_suffice(
    name: str, arena: int, on_board: Callable[[bytes], str]
) -> None:
    tflm_cases.check(named(name), on_board, arena)
