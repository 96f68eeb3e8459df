"""Extracts on a local two-node cluster, kills a worker midway, and compares the rows with a local run's.

test_ray.py runs this in a network namespace that has only loopback.
"""

import os
import signal
import subprocess
import sys

import lamella
import lamella.ray
import pyarrow as pa
import ray
from ray.cluster_utils import Cluster

cluster = Cluster(
    initialize_head=True, head_node_args={"num_cpus": 2, "object_store_memory": 200e6, "include_dashboard": False}
)
cluster.add_node(num_cpus=2, object_store_memory=200e6)
ray.init(address=cluster.address)
try:
    connection = lamella.connect()
    connection.execute("""COPY (
        SELECT concat_ws(chr(10), 'PMID- ' || row_number() OVER (),
                         'TI  - Study ' || range,
                         'AB  - ' || replace(text, chr(10), ' '), '')
        FROM sample_abstracts(), range(80)) TO 'search.nbib' (HEADER false, QUOTE '')""")
    documents = lamella.ray.read_documents("search.nbib")
    results = lamella.ray.extract(documents, "relations", workers=2, batch_size=32, threshold=0.3)
    batches, killed = [], None
    for batch in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        batches.append(batch)
        if not killed:
            actors = [actor for actor in ray._private.state.actors().values() if "_Worker" in actor["ActorClassName"]]
            killed = max(actors, key=lambda actor: actor["Pid"])
            os.kill(killed["Pid"], signal.SIGKILL)
    assert len({actor["Address"]["NodeID"] for actor in actors}) == 2, "the workers share a node"
    assert ray._private.state.actors()[killed["ActorID"]]["NumRestarts"] == 1

    from_ray = pa.concat_tables(batches)
    command = ["extract", "relations", "search.nbib", "--threshold", "0.3", "-o", "local.parquet"]
    subprocess.run([sys.executable, "-m", "lamella", *command], check=True)
    rows = [connection.sql(f"FROM {table} ORDER BY ALL").fetchall() for table in ("from_ray", "'local.parquet'")]
    assert rows[0] == rows[1]
    print(len(rows[0]), "equal rows")
finally:
    ray.shutdown()
    cluster.shutdown()
