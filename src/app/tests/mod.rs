mod census;
mod driver;
mod model;
mod session;
mod workbench;
