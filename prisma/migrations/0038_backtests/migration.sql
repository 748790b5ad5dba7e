CREATE TABLE "backtests" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "from" TIMESTAMPTZ(3) NOT NULL,
    "to" TIMESTAMPTZ(3) NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'finding',
    "reason" TEXT,
    "errors" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "left_out" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "backtests_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "backtest_outages" (
    "id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "backtest_id" TEXT NOT NULL,
    "diagnostic_id" TEXT NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "ends_at" TIMESTAMPTZ(3),
    "alerts" JSONB NOT NULL,
    "alert_count" INTEGER NOT NULL,
    "suspects" JSON NOT NULL DEFAULT '[]',
    "cause" JSONB,
    "folded" BOOLEAN NOT NULL DEFAULT false,
    "conclusion" TEXT,
    "mark" TEXT,
    "previous_id" TEXT,
    "same_as" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "backtest_outages_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "backtests_workspace_id_id_idx" ON "backtests"("workspace_id", "id");
CREATE UNIQUE INDEX "backtest_outages_diagnostic_id_key" ON "backtest_outages"("diagnostic_id");
CREATE INDEX "backtest_outages_backtest_id_id_idx" ON "backtest_outages"("backtest_id", "id");
CREATE INDEX "backtest_outages_workspace_id_starts_at_idx" ON "backtest_outages"("workspace_id", "starts_at");

CALL audit_table('backtest_outages', 'outage', 'id, mark');

CREATE VIEW v_backtest_diagnostics AS
SELECT workspace_id, diagnostic_id FROM backtest_outages;
