import { render } from 'preact';
import { connect } from './connection.js';
import { followExports } from './exporting.js';
import { tendPage } from './page.js';
import { App } from './ui/app.js';
import { followSource } from './webcam/webcam.js';
import 'uplot/dist/uPlot.min.css';
import './style.css';

render(<App />, document.body);
connect();
followSource();
followExports();
tendPage();
