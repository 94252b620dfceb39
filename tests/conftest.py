import os

import platformdirs
from hypothesis import HealthCheck, settings

# Some tests give their programs a home folder of their own, which should not cost a compile.
os.environ.setdefault("NUMBA_CACHE_DIR", platformdirs.user_cache_dir("nes6502", appauthor=False))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
