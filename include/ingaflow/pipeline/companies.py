"""The `companies` table: the user's list, joined with the issuers seen in documents."""

from dataclasses import astuple

import pyarrow as pa

from ingaflow.lake import partitions
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import COMPANIES, DOCUMENTS
from ingaflow.sources.companies import stored


def publish(lake: Lake) -> None:
    listed = [astuple(company) for company in stored(lake)]
    documents = [partitions.stored_fingerprint(lake, DOCUMENTS, one) for one in partitions.quarters(lake, DOCUMENTS)]
    due = fingerprint(listed, documents, code_version("pipeline/companies.py", "lake/tables.py"))
    if partitions.stored_fingerprint(lake, COMPANIES) == due:
        return
    names = ("company_code", "name", "url", "sector")
    columns = {name: pa.array([row[n] for row in listed], pa.string()) for n, name in enumerate(names)}
    with partitions.connect(lake, [DOCUMENTS]) as connection:
        connection.register("listed", pa.table(columns))
        rows = connection.sql("""
            WITH named AS (
                SELECT company_code, company_name, max(published_on) AS last_used,
                    bool_or(kind NOT IN ('news', 'product_page', 'other')) AS is_filed
                FROM documents WHERE company_code IS NOT NULL GROUP BY ALL
            ), seen AS (
                SELECT company_code, list(company_name ORDER BY is_filed DESC, last_used DESC NULLS LAST, company_name)
                    FILTER (company_name IS NOT NULL) AS names
                FROM named GROUP BY ALL
            )
            SELECT company_code, coalesce(name, names[1]) AS company_name,
                [other for other in coalesce(names, []) if other <> coalesce(name, names[1])] AS former_names,
                sector, url, listed.company_code IS NOT NULL AS listed
            FROM listed FULL JOIN seen USING (company_code) ORDER BY company_code
        """).to_arrow_table()
    partitions.publish(lake, COMPANIES, None, rows, due)
