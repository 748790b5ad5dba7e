module.exports = require('./stores.cjs').stop;
