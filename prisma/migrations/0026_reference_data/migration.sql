-- The period for raw data used to cover what is now a kind of its own.
UPDATE workspaces SET settings = jsonb_set(settings, '{retention,referenceData}', settings #> '{retention,rawData}')
WHERE jsonb_typeof(settings #> '{retention,rawData}') = 'number';
