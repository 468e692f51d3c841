import { readName } from '../catalog.js'

export async function getStaticProps() {
  let name
  for (let id = 0; id < 500; id++) name = await readName(`all-${id}`)
  return { props: { name } }
}

export default ({ name }) => <h1>{name}</h1>
