-- Which copy of a document counts, and which sentences of a correction or re-issue are new.
-- Reads `readings` (the catalogue's documents), `files` (the current ones) and `pages`.
-- A document is only ever compared with those that rank before it, so a later one never changes its fate.

CREATE VIEW seen AS
SELECT readings.* REPLACE (
        coalesce(readings.source, files.source) AS source,
        if(pages.terms > 0, 'product_page', readings.kind) AS kind,
        if(pages.terms > 0, 'ok', readings.status) AS status,
        if(pages.terms > 0, NULL, coalesce(pages.refusal, readings.reason)) AS reason
    ),
    files.file_name, files.corrects AS corrects_source_id
FROM readings
JOIN files ON files.key = readings.key AND files.batch = split_part(readings.part, '-', 1)
LEFT JOIN pages USING (document_id);

-- One record may be in several files, and on several lines of one.
CREATE TABLE document AS
SELECT *, row_number() OVER (
    ORDER BY published_on NULLS LAST, kind = 'correction', len(sentence_keys) = 0, company_code IS NULL,
        list_position(['pdf', 'xbrl', 'html', 'record'], format), published_at NULLS LAST, document_id
) AS rank
FROM (
    FROM seen
    QUALIFY row_number() OVER (PARTITION BY document_id ORDER BY published_on NULLS LAST, sha256, part) = 1
);

CREATE VIEW readable AS FROM document WHERE status = 'ok';
CREATE VIEW filing AS FROM readable WHERE kind NOT IN ('news', 'product_page', 'other');

-- Marks that two versions of a document tend to share: a telling sentence, an id, an address.
CREATE TABLE mark AS
SELECT rank, unnest(anchors) AS mark, 0.7 AS share FROM filing
UNION ALL SELECT rank, hash(source, source_id), 0.5 FROM readable WHERE source_id IS NOT NULL
UNION ALL SELECT rank, hash(url), 0.5 FROM readable WHERE url IS NOT NULL AND format <> 'record';

-- `share` is how much of the shorter one's sentences the other must have, for the two to be kin.
CREATE TABLE candidate AS
-- The same filing, by its cover. A company may revise one forecast many times.
SELECT a.rank AS a, b.rank AS b, 0.0 AS share
FROM filing a JOIN filing b USING (company_code, fiscal_year_end, fiscal_quarter)
WHERE a.rank < b.rank AND (a.kind = b.kind AND a.kind <> 'forecast_revision' OR b.kind = 'correction')
UNION ALL
-- A correction that its source ties to the original.
SELECT a.rank, b.rank, 0.0
FROM readable a JOIN readable b ON a.source = b.source AND a.source_id = b.corrects_source_id
WHERE a.rank < b.rank
UNION ALL
-- A shared mark. Only its first holders are looked at, or boilerplate would join everything to everything.
SELECT a.rank, b.rank, b.share
FROM (FROM mark QUALIFY row_number() OVER (PARTITION BY mark ORDER BY rank) <= 4) a JOIN mark b USING (mark)
WHERE a.rank < b.rank
UNION ALL
-- The same text, seen again within a week.
SELECT a, b, 1.0 FROM (
    SELECT if(published_on IS NULL, min(rank) OVER same, min(rank) OVER that_week) AS a, rank AS b
    FROM readable WHERE len(sentence_keys) > 0
    WINDOW same AS (PARTITION BY hash(sentence_keys), company_code),
        that_week AS (same ORDER BY published_on RANGE INTERVAL 7 DAYS PRECEDING)
) WHERE a < b;

CREATE TABLE kin AS
SELECT b.rank, b.sentence_keys AS own,
    flatten(list(a.sentence_keys)) AS known,
    first(a.document_id ORDER BY (a.kind = 'correction'), len(list_intersect(a.sentence_keys, b.sentence_keys)) DESC,
        a.rank) AS original,
    -- A PDF and a page of one day are one filing, though a few of their sentences come out differently.
    bool_or(a.format <> b.format AND coalesce(a.published_on = b.published_on, true)) AS is_rendering
FROM (SELECT a, b, min(share) AS share FROM candidate GROUP BY ALL) candidate
JOIN document a ON a.rank = candidate.a
JOIN document b ON b.rank = candidate.b
WHERE len(list_intersect(a.sentence_keys, b.sentence_keys))
        >= share * greatest(least(list_unique(a.sentence_keys), list_unique(b.sentence_keys)), 1)
    AND (share = 0 OR coalesce(a.company_code = b.company_code, true)
        AND coalesce(a.fiscal_year_end = b.fiscal_year_end, true)
        AND coalesce(a.fiscal_quarter = b.fiscal_quarter, true)
        AND (a.kind = b.kind OR b.kind = 'correction' OR b.kind = 'news' AND a.kind = 'other'))
    -- One source's records are different things when it gives them different ids, or no ids and different dates.
    AND NOT (a.format = 'record' AND b.format = 'record' AND a.source = b.source AND b.kind <> 'correction'
        AND coalesce(a.source_id <> b.source_id, a.published_on <> b.published_on, false))
GROUP BY b.rank, b.sentence_keys;

CREATE TABLE verdict AS
SELECT rank, original, dropped,
    kind <> 'correction' AND (len(dropped) = len(own) OR is_rendering AND len(dropped) >= 0.7 * len(own)) AS is_copy
FROM (SELECT *, [n for n in range(len(own)) if list_contains(known, own[n + 1])] AS dropped FROM kin)
JOIN document USING (rank);

CREATE VIEW settled AS
SELECT document.* EXCLUDE (sentence_keys, anchors, rank, corrects_source_id, is_page) REPLACE (
        if(is_copy, 'duplicate', status) AS status,
        if(is_copy, 'a copy of ' || original, reason) AS reason
    ),
    if(NOT is_copy, original, NULL) AS corrects,
    if(is_copy, original, NULL) AS duplicate_of,
    if(NOT is_copy, dropped, []) AS dropped,
    len(sentence_keys) AS sentences,
    coalesce(fiscal_year_end, published_on) AS year_end
FROM document LEFT JOIN verdict USING (rank);
