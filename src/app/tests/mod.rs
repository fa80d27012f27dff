mod model;
mod session;
mod workbench;
