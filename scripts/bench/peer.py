"""Times pycachesim as two TLBs. For each line of input it makes one round, and prints the milliseconds."""

import random
import sys
import time

from cachesim import Cache, CacheSimulator, MainMemory

region_bytes: int = int(sys.argv[1])
addresses: list[int] = [random.randrange(region_bytes) for _ in range(int(sys.argv[2]))]

memory = MainMemory()
second = Cache("second", 128, 12, 4096, "LRU")
memory.load_to(second)
memory.store_from(second)
simulator = CacheSimulator(Cache("first", 16, 4, 4096, "LRU", store_to=second, load_from=second), memory)

for _ in sys.stdin:
    start: float = time.perf_counter()
    simulator.load(addresses)
    print((time.perf_counter() - start) * 1000, flush=True)
